import { useState } from "preact/compat";
import { createRoot } from "preact/compat/client";
import { Todos } from "./Todos.jsx";

createRoot(document.getElementById("app")).render(<Todos useState={useState} />);
