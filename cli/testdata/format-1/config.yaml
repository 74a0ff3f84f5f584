version: 1
keep:
  - tag: env=prod
  - name: "*-backup"
    kind: snapshot
  - id: vpc-0123456789abcdef0
read_only_accounts: ["999999999999"]
