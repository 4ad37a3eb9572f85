package formats

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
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

// readInspectArchive reads the header and the summaries of a .eval file, and so
// does not unpack the transcripts.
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

	header, samples := inspectMembers(archive.File)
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
	return log.addRuns()
}

// inspectMembers picks what to read. Of members with one name, the last counts.
// A run that was stopped has only its journal, and samples not yet summarised.
func inspectMembers(all []*zip.File) (header *zip.File, samples []*zip.File) {
	last := map[string]*zip.File{}
	for _, member := range all {
		last[member.Name] = member
	}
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
