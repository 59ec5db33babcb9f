# then run: pre-commit install --hook-type post-commit
- repo: local
  hooks:
    - id: ultragit
      name: ultragit
      entry: git ultragit annotate --commit HEAD --async
      language: system
      stages: [post-commit]
      verbose: true
      always_run: true
      pass_filenames: false
