package text

import (
	"strconv"
	"strings"
	"time"
)

const Day = 24 * time.Hour

var longUnits = map[string]time.Duration{
	"d": Day, "day": Day, "days": Day, "w": 7 * Day, "week": 7 * Day, "weeks": 7 * Day, "y": 365 * Day,
}

// ParseSpan reads a length of time such as 14d, 2w or 1y, or one of Go's, such as 90m. It refuses one that is negative or over 200 years.
func ParseSpan(typed string) (span time.Duration, ok bool) {
	number := strings.TrimRight(typed, "adeksyw")
	unit := longUnits[typed[len(number):]]
	if unit == 0 {
		span, err := time.ParseDuration(typed)
		return span, err == nil && span >= 0
	}
	count, err := strconv.ParseFloat(number, 64)
	return time.Duration(count * float64(unit)), err == nil && count >= 0 && count*unit.Hours() <= 200*365*24
}
