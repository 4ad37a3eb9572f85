package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/internal/text/plain"
)

// clip shortens text from the middle, since long names differ at either end.
func clip(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-(most-1)/2:])
}

// shorten makes names safe to print, and fits them to a number of characters. What
// they all start with goes first. Names that differ still differ: those that would
// look alike show where they part, and get more room if that is not enough.
func shorten(all []string, most int) []string {
	whole, short := make([]string, len(all)), make([]string, len(all))
	for i, text := range all {
		whole[i] = plain.Safe(text)
	}
	if !slices.ContainsFunc(whole, func(text string) bool { return len(text) > most }) {
		return whole
	}
	stem := sharedStem(whole)
	for i, text := range whole {
		if len(stem) > len("…") && utf8.RuneCountInString(text) > most {
			text = "…" + strings.TrimPrefix(text, stem)
		}
		short[i] = clip(text, most)
	}
	for groups := lookAlikes(whole, short); len(groups) > 0; groups = lookAlikes(whole, short) {
		for _, group := range groups {
			var alike []string
			for _, i := range group {
				alike = append(alike, whole[i])
			}
			start, end := sharedEnds(alike)
			for _, i := range group {
				short[i] = clipAround([]rune(whole[i]), start, end, most)
			}
		}
		most += most / 2
	}
	return short
}

// sharedStem returns the whole words that several names all start with, such as "org.apache.pulsar.".
func sharedStem(all []string) string {
	if len(all) < 2 {
		return ""
	}
	start, _ := sharedEnds(all)
	shared := string([]rune(all[0])[:start])
	return shared[:strings.LastIndexAny(shared, " ./:_-")+1]
}

// lookAlikes returns the places of each set of different names that have one short form.
func lookAlikes(whole, short []string) (groups [][]int) {
	places := map[string][]int{}
	for i, text := range short {
		places[text] = append(places[text], i)
	}
	for _, group := range places {
		if slices.ContainsFunc(group, func(i int) bool { return whole[i] != whole[group[0]] }) {
			groups = append(groups, group)
		}
	}
	return groups
}

// sharedEnds counts the characters that names all start with, and all end with.
func sharedEnds(all []string) (start, end int) {
	model := []rune(all[0])
	start, end = len(model), len(model)
	shortest := len(model)
	for _, text := range all {
		other := []rune(text)
		shortest = min(shortest, len(other))
		same := 0
		for same < min(start, shortest) && other[same] == model[same] {
			same++
		}
		start, same = same, 0
		for same < min(end, shortest) && other[len(other)-1-same] == model[len(model)-1-same] {
			same++
		}
		end = same
	}
	return start, min(end, shortest-start)
}

// clipAround spends a name's room on what lies between its shared ends, and on a little of each.
func clipAround(text []rune, start, end, most int) string {
	if len(text) <= most {
		return string(text)
	}
	own := clip(string(text[start:len(text)-end]), most/2)
	room := most - len([]rune(own))
	return clip(string(text[:start]), room-room/3) + own + clip(string(text[len(text)-end:]), room/3)
}
