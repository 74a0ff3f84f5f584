package ref

// AutoModeTag names the cluster on what EKS Auto Mode makes for it.
const AutoModeTag = "eks:eks-cluster-name"
