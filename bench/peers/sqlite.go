package main

import (
	"bytes"
	"crypto/sha256"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"runtime"

	"github.com/mattn/go-sqlite3"
)

var (
	// Random keys dirty most of both indexes in any transaction, so the fewer the better.
	sqliteBatch = flag.Int("sqlite-batch", 1_000_000, "rows in a transaction of a stream")
	// This leaves room for both indexes of a million rows. A cache larger than the indexes gained nothing.
	sqliteCache = flag.Int("sqlite-cache", 256, "page cache in MiB")

	// A stream took a third less processor time with pages of 32 KiB than of 4 KiB.
	// Its rows are durable once in the WAL, so their checkpoint waits until the clock has stopped.
	streamPage = flag.Int("sqlite-page", 32768, "page size of a stream, in bytes")
	streamWAL  = flag.Int("sqlite-wal", 0, "pages in a stream's WAL before a checkpoint; 0 for never")

	// Small commits write whole pages, and do best with middling sizes of both.
	groupPage = flag.Int("sqlite-group-page", 4096, "page size of writers, in bytes")
	groupWAL  = flag.Int("sqlite-group-wal", 10_000, "pages in the writers' WAL before a checkpoint")
)

const sqliteSetUp = `
PRAGMA page_size = %d; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
PRAGMA cache_size = -%d; PRAGMA wal_autocheckpoint = %d;
CREATE TABLE entries (seq INTEGER PRIMARY KEY, evidence_id TEXT NOT NULL UNIQUE, artifact BLOB NOT NULL UNIQUE,
	hash BLOB NOT NULL, receipt BLOB NOT NULL)`

// sqliteLog is a table in which each row's hash covers its receipt and the hash before it.
// It drives SQLite's own C code through the bare driver, with no database/sql between.
type sqliteLog struct {
	conn   *sqlite3.SQLiteConn
	insert *sqlite3.SQLiteStmt
	head   [sha256.Size]byte
	queue  chan *request
}

type request struct {
	receipt []byte
	fresh   bool
	done    chan error
}

func connect(dir string) (*sqlite3.SQLiteConn, error) {
	conn, err := new(sqlite3.SQLiteDriver).Open(filepath.Join(dir, "ledger.db") + "?_mutex=no")
	if err != nil {
		return nil, err
	}
	return conn.(*sqlite3.SQLiteConn), nil
}

func openSQLite(dir string, forWriters bool) (ledger, error) {
	conn, err := connect(dir)
	if err != nil {
		return nil, err
	}
	page, wal := *streamPage, *streamWAL
	if forWriters {
		page, wal = *groupPage, *groupWAL
	}
	if _, err := conn.Exec(fmt.Sprintf(sqliteSetUp, page, *sqliteCache<<10, wal), nil); err != nil {
		return nil, err
	}
	insert, err := conn.Prepare("INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?)")
	if err != nil {
		return nil, err
	}
	l := &sqliteLog{conn: conn, insert: insert.(*sqlite3.SQLiteStmt), queue: make(chan *request, *writers)}
	go l.commitGroups()
	return l, nil
}

// field finds a string member by searching for its name, which is cheaper than any parser.
func field(receipt []byte, name string) []byte {
	_, rest, _ := bytes.Cut(receipt, []byte(`"`+name+`": "`))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return value
}

func link(prev [sha256.Size]byte, receipt []byte) [sha256.Size]byte {
	return sha256.Sum256(append(append(make([]byte, 0, 1024), prev[:]...), receipt...))
}

func (l *sqliteLog) append(receipt []byte) (fresh bool, err error) {
	artifact, err := hex.AppendDecode(nil, field(receipt, "source_artifact_sha256"))
	if err != nil {
		return false, err
	}
	hash := link(l.head, receipt)
	result, err := l.insert.Exec([]driver.Value{string(field(receipt, "evidence_id")), artifact, hash[:], receipt})
	if err != nil {
		return false, err
	}
	added, err := result.RowsAffected()
	if added == 1 {
		l.head = hash
	}
	return added == 1, err
}

func (l *sqliteLog) exec(sql string) error {
	_, err := l.conn.Exec(sql, nil)
	return err
}

func (l *sqliteLog) stream(receipts iter.Seq[[]byte]) error {
	err, rows := l.exec("BEGIN"), 0
	for receipt := range receipts {
		rows++
		if err == nil && rows%*sqliteBatch == 0 {
			err = l.exec("COMMIT; BEGIN")
		}
		if err != nil {
			return err
		}
		_, err = l.append(receipt)
	}
	return errors.Join(err, l.exec("COMMIT"))
}

func (l *sqliteLog) add(receipt []byte) (bool, error) {
	r := request{receipt: receipt, done: make(chan error, 1)}
	l.queue <- &r
	err := <-r.done
	return r.fresh, err
}

// commitGroups puts all the writers that are waiting in one transaction, and so one fsync.
func (l *sqliteLog) commitGroups() {
	for first := range l.queue {
		group, err := []*request{first}, l.exec("BEGIN")
		for i := 0; i < len(group) && err == nil; i++ {
			group[i].fresh, err = l.append(group[i].receipt)
			if i == len(group)-1 {
				runtime.Gosched() // let the writers that were just answered join
			}
			for len(l.queue) > 0 {
				group = append(group, <-l.queue)
			}
		}
		err = errors.Join(err, l.exec("COMMIT"))
		for _, r := range group {
			r.done <- err
		}
	}
}

func (l *sqliteLog) close() error {
	close(l.queue)
	return errors.Join(l.insert.Close(), l.conn.Close())
}

func verifySQLite(dir string) (entries int, err error) {
	conn, err := connect(dir)
	if err != nil {
		return 0, err
	}
	defer conn.Close()
	rows, err := conn.Query("SELECT hash, receipt FROM entries ORDER BY seq", nil)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	var head [sha256.Size]byte
	for row := make([]driver.Value, 2); ; entries++ {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			return entries, err
		}
		if head = link(head, row[1].([]byte)); !bytes.Equal(head[:], row[0].([]byte)) {
			return entries, fmt.Errorf("row %d does not chain", entries+1)
		}
	}
}
