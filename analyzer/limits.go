package analyzer

// The limits, well above real skills; docs/limits.md lists them. Past one, the
// skill is marked incomplete.
const (
	maxFileBytes   = 16 << 20
	maxSkillBytes  = 128 << 20
	maxFiles       = 20_000
	maxFolderDepth = 64
	maxLinkHops    = 40

	maxArchiveBytes   = 64 << 20 // for all the archives of a skill together
	maxArchiveEntries = 20_000
	maxNesting        = 4 // of encodings and archives inside each other

	maxFindings     = 500 // of one rule in one file
	maxFileFindings = 2_000
)
