# The `course` command, for machines that have no sandbox of their own: see docs/sandbox.md.
FROM docker.io/library/python:3.14-slim

# hdbscan has no wheel for Linux on Arm, so on a recent Mac it is compiled.
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends gcc libc6-dev libseccomp2 \
    && rm -rf /var/lib/apt/lists/*

# A chroot is made of hard links, and a link to another layer copies the file. So the chroots are
# made in the libraries' own layer, and there are more of them than of workers.
ENV LOKY_MAX_CPU_COUNT=4
COPY . /src
RUN pip install --no-cache-dir --root-user-action ignore --constraint /src/constraints.txt /src \
    && course sandbox --runners 6

WORKDIR /course
ENTRYPOINT ["course"]
