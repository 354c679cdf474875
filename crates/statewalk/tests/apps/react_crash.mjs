// A production React app. Its orders throw while they are drawn, and the router's error screen takes
// over ("faulty"), or a boundary that logs nothing ("silent"). Its preview refuses bad input through a
// boundary, and its sum through a handler, and both are right to.

export default (variant) => ({
  client: `
    import { Component, useState } from "react";
    import { createRoot } from "react-dom/client";
    import { Link, RouterProvider, createBrowserRouter } from "react-router";

    class Boundary extends Component {
      state = {};
      static getDerivedStateFromError = (error) => ({ error });
      render = () => (this.state.error ? <p>{this.props.fallback}</p> : this.props.children);
    }

    const List = () => <ul>{${variant === "sound" ? "[1]" : "window.orders"}.map((order) => <li>{order}</li>)}</ul>;
    const orders = ${variant === "silent"} ? <Boundary fallback="The list is unavailable"><List /></Boundary> : <List />;
    const Parsed = () => JSON.parse("{");

    function Home() {
      const [isPreviewed, preview] = useState(false);
      const [notice, notify] = useState("");
      function add() {
        try {
          notify("".match(/(\\d+)/)[1]);
        } catch (error) {
          console.error(error);
          notify("Error: please enter a number");
        }
      }
      return <>
        <h1>Home</h1><Link to="/orders">Orders</Link>
        <button onClick={add}>Add</button><p>{notice}</p>
        <button onClick={() => preview(true)}>Preview</button>
        {isPreviewed && <Boundary fallback="That is not valid JSON"><Parsed /></Boundary>}
      </>;
    }

    const router = createBrowserRouter([{ path: "/", element: <Home /> }, { path: "/orders", element: <><h1>Orders</h1>{orders}</> }]);
    createRoot(root, ${variant === "silent"} ? { onCaughtError() {} } : {}).render(<RouterProvider router={router} />);`,
});
