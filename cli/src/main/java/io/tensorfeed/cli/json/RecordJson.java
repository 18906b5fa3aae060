package io.tensorfeed.cli.json;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.ModelOutput;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a record as one line of JSON, in ASCII alone, so that no reader's locale matters. */
public final class RecordJson {
    @JsonIgnoreProperties("data")
    private interface WithoutData {}

    @JsonIgnoreProperties("data")
    @JsonInclude(JsonInclude.Include.NON_NULL)
    private interface WithoutDataOrNulls {}

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .addMixIn(Tensor.class, WithoutData.class)
            .addMixIn(ModelOutput.class, WithoutData.class)
            .addMixIn(Frame.class, WithoutDataOrNulls.class)
            .build();

    private RecordJson() {}

    /** {@code files} has a name for each of the event's tensors, or is empty where they were not saved. */
    public static String ofEvent(FrameEvent event, List<String> files) throws JsonProcessingException {
        return withFiles(event, "tensors", files);
    }

    /** {@code files} has a name for each of the prediction's outputs. */
    public static String ofPrediction(Prediction prediction, List<String> files) throws JsonProcessingException {
        return withFiles(prediction, "outputs", files);
    }

    private static String withFiles(Object record, String list, List<String> files) throws JsonProcessingException {
        ObjectNode fields = JSON.valueToTree(record);
        for (int i = 0; i < files.size(); i++) {
            fields.withObject("/" + list + "/" + i).put("file", files.get(i));
        }
        return JSON.writeValueAsString(fields);
    }

    /** A frame, a tensor or a prediction, without its data, but with the {@code file} that holds the data, if one does. */
    public static String withFile(Object record, @Nullable String file) throws JsonProcessingException {
        ObjectNode fields = JSON.valueToTree(record);
        return JSON.writeValueAsString(file == null ? fields : fields.put("file", file));
    }
}
