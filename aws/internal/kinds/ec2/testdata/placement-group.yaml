replies:
  - DescribePlacementGroups:
      PlacementGroups:
        - {GroupName: app, GroupId: pg-00000001, Strategy: cluster, ParentGroupId: pg-00000002}
        - {GroupName: parent, GroupId: pg-00000002}
  - CreatePlacementGroup: {PlacementGroup: {GroupId: pg-00000001}}
