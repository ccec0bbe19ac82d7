FROM python:3.11-slim

# g++ lets long runs use torch.compile.
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*

# The CPU build of PyTorch by default; the GPU worker's image takes PyPI's CUDA build.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /src/
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" -c /src/constraints.txt torch
COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[s3]"

RUN useradd --create-home --uid 1000 ebbing && install -d -o ebbing /data
USER ebbing
WORKDIR /home/ebbing
ENV EBBING_HOME=/data
CMD ["ebbing", "--help"]
