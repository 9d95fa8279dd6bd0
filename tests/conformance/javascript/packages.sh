# shellcheck shell=bash
# The judges and the real code that the suites on JavaScript share.
need_npm javascript acorn@8.19.2 acorn-jsx@5.3.2 test262-parser-tests@0.0.5 typescript@5.9.3 \
  jquery@3.7.1 three@0.188.0 lodash@4.17.21 react-native-elements@1.2.7
