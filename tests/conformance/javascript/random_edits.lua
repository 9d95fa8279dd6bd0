return require "conformance.random_edits"(require "conformance.javascript.edits")
