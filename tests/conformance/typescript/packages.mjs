import { judgePackages } from "../javascript/suites.mjs";
import { dialect, here } from "./judge.mjs";

judgePackages(dialect, {
  "every form of the syntax": [`${here}/../../typescript`],
  "TypeScript's declarations": ["typescript/lib", /\.d\.ts$/],
  rxjs: ["rxjs/src"],
  zod: ["zod/src"],
  mobx: ["mobx/src"],
  "query-core": ["@tanstack/query-core/src"],
  "react-native-paper (TSX)": ["react-native-paper/src"],
});
