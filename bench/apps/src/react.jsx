import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Todos } from "./Todos.jsx";

createRoot(document.getElementById("app")).render(<Todos useState={useState} />);
