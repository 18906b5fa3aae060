package io.tensorfeed.cli.demo;

import io.tensorfeed.schemas.Tensor;
import java.nio.ByteBuffer;

/** A float16, CHW, RGB tensor read back as a picture, from nothing but what its record says. */
final class TensorImage {
    private final Tensor tensor;
    private final ByteBuffer data;

    TensorImage(Tensor tensor) {
        this.tensor = tensor;
        this.data = tensor.data().asBuffer();
    }

    int width() {
        return tensor.shape().get(2);
    }

    int height() {
        return tensor.shape().get(1);
    }

    /** The column of the camera's picture under this one's centre; outside the picture for padding. */
    int pictureX(int x) {
        return (int) Math.floor((x + 0.5 - tensor.offsetX()) / tensor.scaleX());
    }

    int pictureY(int y) {
        return (int) Math.floor((y + 0.5 - tensor.offsetY()) / tensor.scaleY());
    }

    /** The pixel as 0xRRGGBB. */
    int rgb(int x, int y) {
        int rgb = 0;
        for (int channel = 0; channel < 3; channel++) {
            float value = toFloat(data.getShort(2 * ((channel * height() + y) * width() + x)));
            float level = (value * tensor.std().get(channel) + tensor.mean().get(channel)) * tensor.divisor();
            rgb = (rgb << 8) | Math.max(0, Math.min(255, Math.round(level)));
        }
        return rgb;
    }

    /** Exponent and fraction move to their places in a float, and the product corrects the exponent's bias. */
    private static float toFloat(short half) {
        float magnitude = Float.intBitsToFloat((half & 0x7FFF) << 13) * 0x1p112f;
        return half < 0 ? -magnitude : magnitude;
    }
}
