package text

import "testing"

func TestNumbersInNamesSortAsNumbers(t *testing.T) {
	inOrder := []string{"", "web", "web-1", "web-1a", "web-2", "web-10", "web-10-9", "web-10-11", "web-19", "web-100", "web-a", "web:2"}
	for i, a := range inOrder {
		for j, b := range inOrder {
			if got := CompareNatural(a, b); (got < 0) != (i < j) || (got == 0) != (i == j) {
				t.Errorf("CompareNatural(%q, %q) = %d", a, b, got)
			}
		}
	}
}
