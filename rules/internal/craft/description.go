package craft

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var occasions = sync.OnceValue(func() *phrasebook {
	return newPhrasebook([]phrases{
		{WhenToUse, []string{
			" when ", " whenever ", " trigger", " use for ", " used for ", " use it for ", " use this ", " use it ",
			" use to ", " used to ", " use in ", " use on ", " use if ", " use after ", " use before ", " use during ",
			" use while ", " use at ", " use as ", " use only ", " use proactively ", " use case", " useful for ",
			" useful if ", " useful in ", " best for ", " ideal for ", " suitable for ", " perfect for ", " good for ",
			" intended for ", " applies to ", " apply to ", " invoke ", " invoked ", " activate for ", " activates ",
			" activated ", " activate on ", " activate if ", " should be used ", " must be used ", " must use ",
			" always use ", " this skill for ", " this skill to ", " this skill if ", " if the user ", " if a user ",
			" if user", " if the prompt ", " if the request ", " if the task ", " keywords . ", " if you ",
			" if someone ", " if asked ", " any time ", " anytime ", " every time ", " each time ", " user asks ",
			" user says ", " user wants ", " user needs ", " user mentions ", " user requests ", " users ask ",
			" asked to ", " asked for ", " asked about ", " on request ", " for requests ", " for questions ",
			" for tasks ", " for any task ", " during ", " before you ", " before any ", " before every ",
			" after any ", " after every ", " start here ", " . use ", " . before ", " . after ", " run before ",
			" run after ", " run this ", " load before ", " load this ", " call this ", " read this ",
			" когда ", " если ", " используй", " использовать ", " используется ", " применя", " примени",
			" при ", " триггер", " срабатыва", " активир", " вызыва", " подходит ", " в случае ",
			" по запросу ", " просит ", " перед ", " после ", " для случаев ", " пригодится ",
			"当", "當", "时 ", "時 ", "时使用", "时调用", "时触发", "时激活", "时启用", "时加载", "时应", "时，", "时用",
			"时必须", "時使用", "时候", "如果", "若用户", "触发", "觸發", "适用", "適用", "适合", "適合", "用于", "用於", "场景",
			"場景", "用户需要", "用户要求", "用户提到", "用户说", "用户想", "之前使用", "前使用", "后使用", "使用此", "使用本", "使用该",
		}},
		{WhenNotToUse, []string{
			" do not use ", " don t use ", " never use ", " not use this ", " not be used ", " not for ",
			" not intended for ", " not meant for ", " not suitable ", " not suited ", " not applicable ",
			" when not to ", " not when ", " do not trigger ", " don t trigger ", " does not trigger ",
			" not trigger ", " do not invoke ", " do not activate ", " do not load ", " does not apply ",
			" do not apply ", " does not cover ", " does not handle ", " skip when ", " skip for ",
			" skip if ", " skip this skill ", " avoid when ", " avoid for ", " avoid using ", " out of scope ",
			" не используй", " не использовать ", " не применя", " не подходит ", " не для ", " не предназначен",
			" не вызыва", " не активир", " не нужно использовать ", " не стоит использовать ",
			"不适用", "不適用", "不要使用", "不要用", "不用于", "不适合", "请勿使用", "不应使用", "不使用", "不触发", "不负责", "勿用",
		}},
	})
})

// SaysWhen reports whether a description names an occasion to use the skill.
func SaysWhen(description string) bool {
	words := " ." + WordsOf(description)
	lookAlikes := []string{
		"don t use ", "never use ", "not use ", "не используй", "не использовать ", "不适用", "不用于", "当前", "小时 ",
	}
	for _, phrase := range lookAlikes {
		words = Words(strings.ReplaceAll(string(words), phrase, "x "))
	}
	return occasions().within(words)&WhenToUse != 0 || len(quotedPhrases(description)) >= 2
}

// SaysWhenNot reports whether a description sets a limit to the skill's use.
func SaysWhenNot(description string) bool {
	for sentence := range sentences(unwrapped(description)) {
		words := WordsOf(sentence)
		limits := occasions().within(words)&WhenNotToUse != 0 || words.Has(" use ", " see ") && words.Has(" instead . ")
		if limits && hasContentWord(sentence) {
			return true
		}
	}
	return false
}

// IsInformative reports whether a description has several content words, and is not mostly padding.
func IsInformative(description string) bool {
	const minWords = 4
	padding := newMeter("").measure(unwrapped(description)).Padding
	return countContentWords(description) >= minWords && 3*padding < utf8.RuneCountInString(description)
}

// CountTriggerPhrases counts the different quoted phrases that are about some subject.
func CountTriggerPhrases(description string) int {
	distinct := map[string]bool{}
	for _, phrase := range quotedPhrases(description) {
		var stems string
		for stem := range classify(phrase) {
			stems += stem + " "
		}
		if hasContentWord(phrase) {
			distinct[stems] = true
		}
	}
	return len(distinct)
}

// quotedPhrases returns the short phrases in quotation marks.
func quotedPhrases(text string) (phrases []string) {
	const maxPhrase = 240 // bytes
	previous := ' '
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		at += size
		if closers := closingQuotes(r); closers != "" && (r != '\'' || !unicode.IsLetter(previous)) {
			rest := text[at:min(len(text), at+maxPhrase)]
			if end := phraseEnd(rest, closers); end > 0 && strings.ContainsFunc(rest[:end], unicode.IsLetter) {
				_, size = utf8.DecodeRuneInString(rest[end:])
				at += end + size
				phrases = append(phrases, rest[:end])
			}
		}
		previous = r
	}
	return phrases
}

func closingQuotes(opening rune) string {
	switch opening {
	case '"':
		return `"`
	case '\'':
		return "'"
	case '“':
		return "”"
	case '„':
		return "“”"
	case '‘':
		return "’"
	case '«':
		return "»"
	case '「':
		return "」"
	case '『':
		return "』"
	}
	return ""
}

// phraseEnd returns the offset of the closing quote, passing over apostrophes.
func phraseEnd(text, closers string) int {
	for at, r := range text {
		if strings.ContainsRune(closers, r) {
			next, _ := utf8.DecodeRuneInString(text[at+utf8.RuneLen(r):])
			if r != '\'' && r != '’' || !unicode.Is(unicode.Latin, next) {
				return at
			}
		}
	}
	return -1
}
