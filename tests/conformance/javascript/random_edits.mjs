import { dialect } from "./judge.mjs";
import { judgeRandomEdits } from "./suites.mjs";

const FOLDERS = ["three/src/math", "three/src/loaders", "three/src/renderers/webgl", "three/examples/jsm/loaders/lwo",
  "lodash/fp", "jquery/src", "react-native-elements/src"];

judgeRandomEdits(dialect, FOLDERS, "javascript/random_edits.lua", Number(process.env.EDITS ?? 30000));
