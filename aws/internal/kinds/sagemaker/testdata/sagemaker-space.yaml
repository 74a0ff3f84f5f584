replies:
  - ListSpaces: {Spaces: [{DomainId: d-studio, SpaceName: work, OwnershipSettingsSummary: {OwnerUserProfileName: analyst}}]}
