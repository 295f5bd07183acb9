import { QueryClient, QueryClientProvider, useMutation, useQuery } from "@tanstack/react-query";
import { App, Button, DatePicker, Form, Input, Layout, Menu, Modal, Select, Space, Table, Tag } from "antd";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const getJson = async (...request) => (await fetch(...request)).json();
const SIZES = [{ value: "any" }, { value: "large" }];

function Rename({ city }) {
  const { message } = App.useApp();
  const save = useMutation({
    mutationFn: ({ name }) => getJson("/api/echo", { method: "POST", body: name }),
    onSuccess: ({ text }) => message.success(`Saved ${text}`, 0),
  });
  return (
    <Form onFinish={save.mutate}>
      <Form.Item label={city.name} name="name" rules={[{ required: true, message: "A name is needed" }]}>
        <Input id="name" />
      </Form.Item>
      <Button id="save" type="primary" htmlType="submit">
        Save
      </Button>
    </Form>
  );
}

function Cities() {
  const [query, setQuery] = useState("");
  const [size, setSize] = useState("any");
  const [edited, setEdited] = useState();
  const [isSettled, setSettled] = useState(false);
  const { data = [] } = useQuery({ queryKey: [query], queryFn: () => getJson(`/api/cities?q=${query}`) });
  const edit = (city) => (
    <Button id={`edit-${city.id}`} size="small" onClick={() => setEdited(city)}>
      Rename
    </Button>
  );
  const columns = [
    { title: "City", dataIndex: "name", className: "name", sorter: (a, b) => a.name.localeCompare(b.name) },
    { title: "People", render: ({ people }) => <Tag color="blue">{people.toLocaleString("en")}</Tag> },
    { title: "", render: edit },
  ];
  return (
    <Layout.Content style={{ padding: 16 }}>
      <Space style={{ marginBottom: 8 }}>
        <Input
          id="query"
          placeholder="Search"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <Select id="size" style={{ width: 120 }} value={size} options={SIZES} onChange={setSize} />
        <DatePicker />
      </Space>
      <Table
        rowKey="id"
        size="small"
        columns={columns}
        dataSource={data.filter(({ people }) => size === "any" || people > 1000)}
      />
      <Modal open={!!edited} title={isSettled ? "Rename" : "…"} footer={null} afterOpenChange={setSettled}>
        {edited && <Rename city={edited} />}
      </Modal>
    </Layout.Content>
  );
}

createRoot(document.getElementById("app")).render(
  <QueryClientProvider client={new QueryClient()}>
    <App>
      <Layout>
        <Layout.Header>
          <Menu
            theme="dark"
            mode="horizontal"
            items={["Cities", "Trains"].map((key) => ({ key, label: key }))}
          />
        </Layout.Header>
        <Cities />
      </Layout>
    </App>
  </QueryClientProvider>,
);
