package ref

// AutoModeTag names the cluster on what EKS Auto Mode makes for it.
const AutoModeTag = "eks:eks-cluster-name"

// AddressIn is the alias of a resource whose interface has a private address in a subnet. It is empty if either is unknown.
func AddressIn(subnet, address string) string {
	if subnet == "" || address == "" {
		return ""
	}
	return address + " in " + subnet
}
