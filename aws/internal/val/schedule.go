package val

import "time"

// OneTime reads a schedule that runs once, such as at(2030-01-31T09:00:00), in its time zone. It reports false for any other.
func OneTime(expression, zone *string) (time.Time, bool) {
	place, err := time.LoadLocation(Str(zone))
	if err != nil {
		place = time.UTC // this machine has no table of zones
	}
	at, err := time.ParseInLocation("at(2006-01-02T15:04:05)", Str(expression), place)
	return at, err == nil
}
