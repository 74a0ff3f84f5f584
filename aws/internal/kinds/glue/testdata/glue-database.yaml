moto: true
replies:
  - GetDatabases: {DatabaseList: [{Name: lake}]}
  - GetTables: {TableList: [{Name: orders, StorageDescriptor: {Location: "s3://app-bucket/orders/"}}]}
