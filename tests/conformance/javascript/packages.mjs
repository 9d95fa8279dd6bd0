import { dialect } from "./judge.mjs";
import { judgePackages } from "./suites.mjs";

const PACKAGES = {
  typescript: ["typescript/lib", /^typescript\.js$/],
  jquery: ["jquery/dist"],
  three: ["three/src"],
  "three examples": ["three/examples/jsm"],
  lodash: ["lodash"],
  "react-native-elements (JSX)": ["react-native-elements/src"],
};

judgePackages(dialect, PACKAGES);
