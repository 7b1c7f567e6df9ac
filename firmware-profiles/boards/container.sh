#!/bin/sh
# Process 1 of container.py's namespaces: mounts what the system in $1 needs, and becomes the rest of the arguments.
set -e

root=$1
shift
mount --bind "$root" "$root"
cd "$root"

mount -t proc proc proc
# Most of these settings are the host's.
mount --bind -o ro proc/sys proc/sys
mount -t sysfs -o ro sysfs sys
mount -t cgroup2 cgroup2 sys/fs/cgroup
mount -t tmpfs -o mode=755 tmpfs run

mount -t tmpfs -o mode=755 tmpfs dev
for device in null zero full random urandom tty; do
    touch "dev/$device"
    mount --bind "/dev/$device" "dev/$device"
done
mkdir dev/pts dev/shm
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx

# Since Linux 6.7 a user namespace has a table of its own, and before that this mount fails.
mkdir run/emulators
mount -t binfmt_misc binfmt_misc run/emulators
for emulator in aarch64 arm; do
    cat "/usr/lib/binfmt.d/qemu-$emulator.conf" >run/emulators/register
done

mkdir run/host-root
pivot_root . run/host-root
cd /
umount --lazy /run/host-root
touch /run/entered
exec "$@"
