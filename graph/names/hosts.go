package names

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"
)

var (
	hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)+$`)
	// EC2 makes a host name of an address: ec2-203-0-113-7.compute-1.amazonaws.com, ip-10-0-1-7.ec2.internal, or ip-10-0-1-7 in a prompt.
	spelledAddress = regexp.MustCompile(`^(?:ec2|ip)-(\d+)-(\d+)-(\d+)-(\d+)(?:\..*(?:\.internal|\.amazonaws\.com(?:\.cn)?))?$`)
)

// Host returns the IP address or host name in some text, which may be a URL or have a port, or "" if there is none.
// Every spelling of one host gives the same result.
func Host(text string) string {
	text = strings.Trim(text, quoting+"()<>")
	if text == "" {
		return ""
	}
	if address, err := netip.ParseAddr(strings.TrimSuffix(text, ".")); err == nil {
		return plainAddress(address)
	}
	if block, err := netip.ParsePrefix(text); err == nil {
		if !block.IsSingleIP() {
			return ""
		}
		return plainAddress(block.Addr())
	}
	if scheme, rest, isURL := strings.Cut(text, "://"); strings.EqualFold(scheme, "s3") {
		return "" // what follows is a bucket, and perhaps only a folder in it
	} else if isURL {
		text = rest
	}
	link, err := url.Parse("//" + text)
	if err != nil {
		return ""
	}
	host := strings.TrimSuffix(strings.ToLower(link.Hostname()), ".")
	if address, err := netip.ParseAddr(spelledAddress.ReplaceAllString(host, "$1.$2.$3.$4")); err == nil {
		return plainAddress(address)
	}
	if !hostName.MatchString(host) {
		return ""
	}
	if strings.Contains(host, ".elb.") {
		return strings.TrimPrefix(host, "dualstack.") // as Route 53 writes a load balancer's name
	}
	return host
}

func plainAddress(address netip.Addr) string { return address.WithZone("").Unmap().String() }

// IsAddress reports whether text is an IP address and nothing more.
func IsAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

// BucketHost matches the host names that S3 gives a bucket. Its group is the bucket's name.
var BucketHost = regexp.MustCompile(`^(.+)\.s3(?:[.-][a-z0-9.-]+)?\.amazonaws\.com(?:\.cn)?$`)
