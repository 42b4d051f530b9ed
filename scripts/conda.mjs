// The conda family installs a shell function, so its program is often found only through these variables.
export const CONDAS = [
  { name: "micromamba", command: process.env.MAMBA_EXE || "micromamba" },
  { name: "mamba", command: "mamba" },
  { name: "conda", command: process.env.CONDA_EXE || "conda" },
];

export function condaInstall(prefix, ...packages) {
  return ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", ...packages];
}
