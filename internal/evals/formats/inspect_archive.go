package formats

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"

	"evolve/contracts/fault"
	"evolve/internal/files/stream"
)

// An archive may unpack to this many times its size, and stream.MaxValue more.
const maxExpansion = 100

func looksLikeZip(head []byte) bool { return bytes.HasPrefix(head, []byte("PK\x03\x04")) }

// readInspectArchive reads the header and the summaries of a .eval file. It unpacks
// a sample's transcript only where the summary may not say enough.
func readInspectArchive(s *sheet, _ *bufio.Reader, opt *Options) error {
	info, err := os.Stat(s.Path)
	if err != nil || !info.Mode().IsRegular() {
		return s.Refuse(0, "an archive cannot be read from a pipe; save it to a file")
	}
	archive, err := zip.OpenReader(s.Path)
	if err != nil {
		return s.Refuse(0, "the archive is damaged or cut off; if the eval is still running, wait for it to finish")
	}
	defer archive.Close()
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())

	byName := map[string]*zip.File{} // of members with one name, the last counts
	for _, member := range archive.File {
		byName[member.Name] = member
	}
	header, samples := inspectMembers(archive.File, byName)
	if header == nil {
		return fault.Refuse("unknown-format", "is a zip archive, but not an Inspect log").At(s.Path, 0).
			WithHint("unpack it and point at the folder; save a spreadsheet as CSV")
	}
	budget := uint64(info.Size())*maxExpansion + stream.MaxValue
	for _, member := range append(samples, header) {
		if member.UncompressedSize64 > budget { // archive/zip holds each member to the size that it states
			return fault.Refuse("input-too-large", "unpacks to more than the limit of %d times its size", maxExpansion).At(s.Path, 0)
		}
		budget -= member.UncompressedSize64
	}
	log := newInspectLog(s, opt)
	if err := readMember(s, header, func(j *stream.JSON) error { return j.Decode(&log.inspectHeader) }); err != nil {
		return err
	}
	for _, member := range samples {
		err := readMember(s, member, func(j *stream.JSON) error {
			sample := each(j, func(sample *inspectSample, _ int) error { return log.take(sample, 0) })
			if j.PeekKind() == '[' {
				return j.Elements(sample)
			}
			return sample()
		})
		if err != nil {
			return err
		}
	}
	log.seeFullSamples(byName, budget)
	return log.addRuns()
}

// seeFullSamples reads the samples that need it, within a budget of bytes. The first run
// without an error shows whether the cache was on, and then all do.
func (l *inspectLog) seeFullSamples(members map[string]*zip.File, budget uint64) {
	unread, probed, cacheOn := 0, false, false
	for _, run := range l.runs {
		member := members[fmt.Sprintf("samples/%s_epoch_%g.json", run.id, run.epoch)]
		if member == nil || probed && !cacheOn && !run.needsFull {
			continue
		}
		if member.UncompressedSize64 > budget {
			unread++
			continue
		}
		budget -= member.UncompressedSize64
		var full inspectSample
		if readMember(l.sheet, member, func(j *stream.JSON) error { return j.Decode(&full) }) != nil {
			unread++
			continue
		}
		run.see(&full)
		probed, cacheOn = probed || run.class == "", cacheOn || full.Cache.on
	}
	if unread > 0 {
		l.Warn("%d of its samples are damaged or too large to unpack, and were read from their summaries", unread)
	}
}

// inspectMembers picks what to read. A run that was stopped has only its journal,
// and samples not yet summarised.
func inspectMembers(all []*zip.File, last map[string]*zip.File) (header *zip.File, samples []*zip.File) {
	header = cmp.Or(last["header.json"], last["_journal/start.json"])
	if summaries := last["summaries.json"]; summaries != nil {
		return header, []*zip.File{summaries}
	}
	for _, prefix := range []string{"_journal/summaries/", "samples/"} {
		for _, member := range all {
			if last[member.Name] == member && strings.HasPrefix(member.Name, prefix) && strings.HasSuffix(member.Name, ".json") {
				samples = append(samples, member)
			}
		}
	}
	return header, samples
}

func readMember(s *sheet, member *zip.File, read func(*stream.JSON) error) error {
	r, err := member.Open()
	if err == nil {
		defer r.Close()
		j := stream.NewJSON(stream.FromPython(r))
		if err = j.Explain(read(j), s.Path+"/"+shorten(member.Name)); err == nil {
			_, err = io.Copy(io.Discard, r) // which checks the member's checksum
		}
	}
	if _, explained := errors.AsType[*fault.Error](err); err != nil && !explained {
		return s.Refuse(0, "the archive is damaged: %s cannot be unpacked", shorten(member.Name))
	}
	return err
}
