# From the repository's root, after `mvn -DskipTests package`:
#   docker build --platform linux/amd64 -f deploy/Dockerfile -t tensorfeed:0.1.0 .

# NVIDIA's base image has the CUDA runtime, and the package repository for the rest.
# JPEG needs nvJPEG. Models need cuBLAS and cuDNN, which compiles some of its kernels with NVRTC.
FROM nvidia/cuda:13.0.2-base-ubuntu24.04 AS cuda
RUN apt-get update \
 && apt-get install -y --no-install-recommends libnvjpeg-13-0 libcublas-13-0 cuda-nvrtc-13-0 libcudnn9-cuda-13 \
 && mkdir /native \
 && cp -a /usr/lib/x86_64-linux-gnu/libcudnn*.so.* /native/ \
 && for name in cudart nvjpeg cublas cublasLt nvrtc nvrtc-builtins; do \
      cp -a /usr/local/cuda/lib64/lib$name.so.* /native/ || exit 1; \
    done

# ONNX Runtime with its CUDA provider.
FROM maven:3.9-eclipse-temurin-17 AS onnx
RUN mvn -B -q dependency:copy -Dartifact=org.bytedeco:onnxruntime:1.28.0-1.5.14:jar:linux-x86_64-gpu -DoutputDirectory=/jars

FROM flink:2.2.1-java17
# FFmpeg's libraries need libudev.so.1, and glibc 2.35 or later.
USER root
RUN apt-get update \
 && apt-get install -y --no-install-recommends libudev1 \
 && rm -rf /var/lib/apt/lists/* \
 && dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" ge 2.35
USER flink
COPY --from=cuda /native/ /opt/cuda/lib/
COPY --from=onnx --chown=flink:flink /jars/ /opt/flink/lib/

# Some clusters mount the driver and nvidia-smi under /usr/local/nvidia.
ENV LD_LIBRARY_PATH=/opt/cuda/lib:/usr/local/nvidia/lib64
ENV PATH=$PATH:/usr/local/nvidia/bin
# utility brings nvidia-smi, for the GPU plugin; video brings libnvcuvid, for NVDEC and nvJPEG.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,video
# The slots' green contexts share the driver's work queues, of which there are otherwise 8.
ENV CUDA_DEVICE_MAX_CONNECTIONS=32

# Flink ships the GPU plugin and the Prometheus reporter in plugins/, but S3 in opt/.
RUN test -x /opt/flink/plugins/external-resource-gpu/nvidia-gpu-discovery.sh \
 && test -d /opt/flink/plugins/metrics-prometheus \
 && mkdir /opt/flink/plugins/s3 \
 && ln -s /opt/flink/opt/flink-s3-fs-presto-*.jar /opt/flink/plugins/s3/

# A JNI library loads in one class loader only, so its jars are Flink's and not the job's.
COPY --chown=flink:flink job/target/flink-lib/ /opt/flink/lib/
COPY --chown=flink:flink job/target/tensorfeed-flink-job.jar /opt/flink/usrlib/

# In the image, a model has the same path and bytes on the JobManager and on every TaskManager.
COPY --chown=flink:flink deploy/models/ /etc/tensorfeed/models/
