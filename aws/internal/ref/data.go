package ref

// RecordNamed is the alias of the records that answer for a host name: its A, AAAA and CNAME.
func RecordNamed(host string) string { return "address of " + host }
