replies:
  - ListApplications: {Applications: [storefront]}
  - GetApplication: {Application: {ApplicationName: storefront, ComputePlatform: ECS}}
