package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
)

// A member is a file in an archive. It has no owner and no date of its own.
type member struct {
	name    string
	mode    fs.FileMode
	content []byte
}

func (r release) writeTar(w io.Writer, top string, members []member) error {
	packed := gzip.NewWriter(w)
	archive := tar.NewWriter(packed)
	for _, m := range members {
		header := tar.Header{Name: top + "/" + m.name, Mode: int64(m.mode), Size: int64(len(m.content)), ModTime: r.time}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(m.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), packed.Close())
}

func (r release) writeZip(w io.Writer, top string, members []member) error {
	archive := zip.NewWriter(w)
	for _, m := range members {
		header := zip.FileHeader{Name: top + "/" + m.name, Method: zip.Deflate, Modified: r.time}
		header.SetMode(m.mode)
		file, err := archive.CreateHeader(&header)
		if err != nil {
			return err
		}
		if _, err := file.Write(m.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
