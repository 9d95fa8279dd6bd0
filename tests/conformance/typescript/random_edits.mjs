import { judgeRandomEdits } from "../javascript/suites.mjs";
import { dialect, here } from "./judge.mjs";

const FOLDERS = [`${here}/../../typescript`, "rxjs/src/internal/observable", "immer/src", "mobx/src/types",
  "@tanstack/query-core/src", "react-native-paper/src/components/TextInput"];

judgeRandomEdits(dialect, FOLDERS, "typescript/random_edits.lua", Number(process.env.EDITS ?? 20000));
