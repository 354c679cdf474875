// Entry of the script that `statewalk login` runs, in a window that has no other script of statewalk's.

import { readDatabases } from "./storage.js";

export const databases = readDatabases();
