replies:
  - ListApps:
      Apps:
        - {DomainId: d-studio, SpaceName: work, AppType: JupyterLab, AppName: default, Status: InService}
        - {DomainId: d-studio, UserProfileName: analyst, AppType: JupyterServer, AppName: default, Status: InService}
