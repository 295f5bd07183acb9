import { QueryClient, QueryClientProvider, useMutation, useQuery } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Link, RouterProvider, createBrowserRouter, useNavigate, useParams } from "react-router";
import "../common.css";

const getJson = async (...request) => (await fetch(...request)).json();

function SignIn() {
  const navigate = useNavigate();
  const signIn = useMutation({
    mutationFn: (form) => getJson("/api/echo", { method: "POST", body: form }),
    onSuccess: ({ fields }) => navigate(`/users/${fields.user}`),
  });
  return (
    <form action={(form) => signIn.mutate(form)}>
      <input id="user" name="user" />
      <button disabled={signIn.isPending}>Sign in</button>
    </form>
  );
}

function Home() {
  const { data: cities = [] } = useQuery({ queryKey: ["cities"], queryFn: () => getJson("/api/cities") });
  return (
    <>
      <p className="good">
        {useParams().user} has seen {cities.length} cities
      </p>
      <Link to="/">Sign out</Link>
    </>
  );
}

const router = createBrowserRouter([
  { path: "/", Component: SignIn },
  { path: "/users/:user", Component: Home },
]);
createRoot(document.getElementById("app")).render(
  <QueryClientProvider client={new QueryClient()}>
    <RouterProvider router={router} />
  </QueryClientProvider>,
);
