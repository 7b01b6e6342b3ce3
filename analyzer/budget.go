package analyzer

// Work is counted, never timed, so that the same bytes give the same result on
// any machine. A unit is about a nanosecond of one core on the most awkward
// input; BenchmarkBudget in package rules measures that.
const maxWork = 6_000_000_000

const outOfWork = "over the limit of work for one skill"

// What each thing costs.
const (
	fileCost        = 100_000 // any text, however short
	searchCost      = 10      // a byte of binary data
	expandedCost    = 60      // a byte that is decompressed
	documentCost    = 100     // a byte of a notebook or of Office XML
	pdfCost         = 20      // a byte of a PDF
	pdfNameCost     = 2_000   // a name in it, which stands for an object to parse
	pdfExpandedCost = 150     // a byte of its pages
)

// cost is the work of parsing a file and of holding what that gives.
func (f *File) cost() int { return fileCost + len(f.Text)*50 }

// A usage is how much of its limits a skill, or one file, has used.
type usage struct {
	work     int
	expanded int // bytes, of archives
	entries  int
}

// spend reports whether the skill's budget has that much work left. There is no
// way to be refused without the file being noted as unread.
func (c *checker) spend(p *Pass, work int) bool {
	if c.used.work+work > maxWork {
		p.NoteUnread(outOfWork)
		return false
	}
	c.used.work += work
	return true
}

// room returns how many things of that cost a step may take on. It is a part of
// what is left, so that one bomb does not keep the other files from being read.
func (c *checker) room(cost int) int { return (maxWork - c.used.work) / 2 / cost }
