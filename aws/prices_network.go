package aws

const (
	priceEndpointZone      = 0.01 * hoursAMonth // for each zone that an endpoint is in
	priceTransitAttachment = 0.05 * hoursAMonth
	priceVPNConnection     = 0.05 * hoursAMonth
	priceResolverAddress   = 0.125 * hoursAMonth
	priceCloudMapInstance  = 0.10
	priceEKSCluster        = 0.10 * hoursAMonth // on standard support
	priceEBSSnapshot       = 0.05               // for one GiB
	priceArchivedSnapshot  = 0.0125             // for one GiB
)
