"""What ffmpeg and OpenCV make of a video, with no Tensorfeed in it."""

import cv2
import numpy as np
from stack import ffmpeg


def i420_frames(video):
    planes = ffmpeg("-i", video, "-f", "rawvideo", "-pix_fmt", "yuv420p", "-")
    return np.frombuffer(planes, np.uint8).reshape(-1, 720, 854)


def rgb(i420):
    return cv2.cvtColor(i420, cv2.COLOR_YUV2RGB_I420)


def yolo(picture):
    height, width = picture.shape[:2]
    ratio = min(640 / width, 640 / height)
    width, height = round(width * ratio), round(height * ratio)
    left, top = (640 - width) // 2, (640 - height) // 2
    boxed = np.full((640, 640, 3), 114, np.uint8)
    boxed[top : top + height, left : left + width] = cv2.resize(
        picture, (width, height), interpolation=cv2.INTER_LINEAR
    )
    return boxed.transpose(2, 0, 1).astype(np.float32) / np.float32(255)
