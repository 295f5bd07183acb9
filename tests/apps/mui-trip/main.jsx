import {
  AppBar,
  Button,
  Card,
  CircularProgress,
  CssBaseline,
  Dialog,
  DialogTitle,
  List,
  ListItemButton,
  ListItemText,
  MenuItem,
  Select,
  Slider,
  Switch,
  TextField,
  Toolbar,
} from "@mui/material";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function Planner() {
  const [cities, setCities] = useState([]);
  const [query, setQuery] = useState("");
  const [seat, setSeat] = useState("window");
  const [step, setStep] = useState("planning");
  useEffect(
    () =>
      void fetch("/api/cities")
        .then((response) => response.json())
        .then(setCities),
    [],
  );

  return (
    <Card sx={{ m: 2, p: 2 }}>
      <TextField id="query" label="City" value={query} onChange={(event) => setQuery(event.target.value)} />
      <Select id="seat" value={seat} onChange={(event) => setSeat(event.target.value)}>
        <MenuItem value="window">Window</MenuItem>
        <MenuItem value="aisle" id="aisle">
          Aisle
        </MenuItem>
      </Select>
      <Switch defaultChecked />
      <Button id="book" variant="contained" onClick={() => setStep("opening")}>
        Book
      </Button>
      <CircularProgress variant="determinate" value={40} />
      <Slider defaultValue={60} />
      <List>
        {cities
          .filter(({ name }) => name.startsWith(query))
          .map(({ id, name, local }) => (
            <ListItemButton key={id}>
              <ListItemText primary={name} secondary={local} />
            </ListItemButton>
          ))}
      </List>
      <Dialog
        open={step !== "planning"}
        onClose={() => setStep("planning")}
        slotProps={{ transition: { onEntered: () => setStep("open") } }}
      >
        <DialogTitle>{step === "open" ? `One ${seat} seat` : "…"}</DialogTitle>
      </Dialog>
    </Card>
  );
}

createRoot(document.getElementById("app")).render(
  <>
    <CssBaseline />
    <AppBar position="sticky">
      <Toolbar>Trip planner</Toolbar>
    </AppBar>
    <Planner />
  </>,
);
