# From the repository's root, after `mvn -DskipTests package`:
#   docker build -f deploy/Dockerfile -t tensorfeed:0.1.0 .

# NVIDIA's base image has the CUDA runtime, and the package repository that has nvJPEG.
FROM nvidia/cuda:13.0.2-base-ubuntu24.04 AS cuda
RUN apt-get update \
 && apt-get install -y --no-install-recommends libnvjpeg-13-0 \
 && mkdir /native \
 && cp -L /usr/local/cuda/lib64/libcudart.so.13 /usr/local/cuda/lib64/libnvjpeg.so.13 /native/

FROM flink:2.2.1-java17
COPY --from=cuda /native/ /opt/cuda/lib/

# Some clusters mount the driver and nvidia-smi under /usr/local/nvidia.
ENV LD_LIBRARY_PATH=/opt/cuda/lib:/usr/local/nvidia/lib64
ENV PATH=$PATH:/usr/local/nvidia/bin
# utility brings nvidia-smi, for the GPU plugin; video brings libnvcuvid, which nvJPEG loads.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility,video

# Flink ships the GPU plugin and the Prometheus reporter in plugins/, but S3 in opt/.
RUN test -x /opt/flink/plugins/external-resource-gpu/nvidia-gpu-discovery.sh \
 && test -d /opt/flink/plugins/metrics-prometheus \
 && mkdir /opt/flink/plugins/s3 \
 && ln -s /opt/flink/opt/flink-s3-fs-presto-*.jar /opt/flink/plugins/s3/

# A JNI library loads in one class loader only, so its jars are Flink's and not the job's.
COPY --chown=flink:flink job/target/flink-lib/ /opt/flink/lib/
COPY --chown=flink:flink job/target/tensorfeed-flink-job.jar /opt/flink/usrlib/
