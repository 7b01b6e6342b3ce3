package audit

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// grouped matches digits in groups, as in 12,000, 12.000, 12 000 and 1,20,000,
// and a fraction of zeros that is too short to be a group.
var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:[,.'’_\p{Zs}]\d{2,3})*[,.'’_\p{Zs}]\d{3})|\d+)(?:[.,]00?)?$`)
})

// parseCount reads a whole number as people and spreadsheets write it.
func parseCount(text string) (uint64, bool) {
	if match := grouped().FindStringSubmatch(text); match != nil {
		digits := strings.FieldsFunc(match[1], func(r rune) bool { return r < '0' || r > '9' })
		n, err := strconv.ParseUint(strings.Join(digits, ""), 10, 64)
		return n, err == nil
	}
	n, err := strconv.ParseFloat(text, 64)
	return uint64(n), err == nil && isCount(n)
}

func isCount(n float64) bool { return n >= 0 && n < math.MaxUint64 && n == math.Trunc(n) }
