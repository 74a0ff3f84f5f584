moto: true
replies:
  - DescribeManagedPrefixLists:
      PrefixLists: [{PrefixListId: pl-00000001, PrefixListName: offices, OwnerId: "123456789012", AddressFamily: IPv4, MaxEntries: 5}]
  - GetManagedPrefixListEntries: {Entries: [{Cidr: 198.51.100.0/24}]}
  - CreateManagedPrefixList: {PrefixList: {PrefixListId: pl-00000001}}
