"""What real boards say of their CPUs in /proc/cpuinfo, for the checks of preinst."""


def cpuinfo(features: str) -> str:
    return "".join(f"processor\t: {core}\nFeatures\t: {features}\n\n" for core in range(2))


PC = "processor\t: 0\nflags\t\t: fpu vme de pse tsc msr\n"
PI_4 = cpuinfo("fp asimd evtstrm crc32 cpuid")
PI_5 = cpuinfo("fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm lrcpc dcpop asimddp")
PI_2_FEATURES = "half thumb fastmult vfp edsp neon vfpv3 tls vfpv4 idiva idivt vfpd32 lpae evtstrm"
# By the architecture of the system.
CPUINFO = {
    "arm64": {"PC": PC, "Pi 3 or 4": PI_4, "Pi 5": PI_5},
    "armhf": {
        "PC": PC,
        "Pi Zero": cpuinfo("half thumb fastmult vfp edsp java tls "),
        "Pi 2": cpuinfo(PI_2_FEATURES),
        "Pi 3 or 4": cpuinfo(f"{PI_2_FEATURES} crc32 "),
        "Pi 4 with a 64-bit kernel": PI_4,
    },
}
