package proc

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// detached keeps the console's Ctrl-C from reaching a process.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func askToStop(p *os.Process) error { return p.Kill() }

// A tree is a job object. The keeper joins it before starting the command, so
// every descendant is born inside, and all die when the keeper's handle closes.
type tree struct{ job windows.Handle }

func newTree() (tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tree{}, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return tree{}, err
	}
	return tree{job}, windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// end stops the job's other members now, so that they release the output pipes
// and their folders before the keeper answers.
func (t tree) end(int) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
			assigned, listed uint32
			pids             [1024]uintptr
		}
		// A longer list is an error, but comes back cut short; the next round gets the rest.
		_ = windows.QueryInformationJobObject(t.job, windows.JobObjectBasicProcessIdList,
			uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
		if list.listed <= 1 {
			return
		}
		for _, pid := range list.pids[:list.listed] {
			if int(pid) == os.Getpid() {
				continue
			}
			if p, err := os.FindProcess(int(pid)); err == nil {
				_ = p.Kill()
				_ = p.Release()
			}
		}
	}
}
