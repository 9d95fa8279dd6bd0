# Save as .pre-commit-config.yaml. A commit stops if the pass changed a file, which it leaves to be added.
repos:
  - repo: local
    hooks:
      - id: tidy
        name: tidy
        language: system
        entry: irhost --write --quiet --script tidy.lua --
        files: \.(js|mjs|cjs|jsx)$
        require_serial: true # irhost uses every core itself
