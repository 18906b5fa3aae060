package io.tensorfeed.cli.chaos.agent;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Set;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassWriter;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Label;
import org.apache.flink.shaded.asm9.org.objectweb.asm.MethodVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;

/** Puts a call to {@link Hooks} at the top of the converter's methods, and takes commands on a loopback port. */
public final class Agent implements ClassFileTransformer {
    private static final String CONVERTER = "io/tensorfeed/convert/Converter";
    private static final Set<String> HOOKED = Set.of("accept", "poll", "settle", "close");

    private Agent() {}

    public static void premain(String port, Instrumentation instrumentation) throws IOException {
        instrumentation.addTransformer(new Agent());
        ServerSocket server = new ServerSocket(Integer.parseInt(port), 8, InetAddress.getLoopbackAddress());
        Thread thread = new Thread(() -> serve(server), "probe");
        thread.setDaemon(true);
        thread.start();
    }

    private static void serve(ServerSocket server) {
        while (true) {
            try (Socket client = server.accept()) {
                String command = new BufferedReader(
                                new InputStreamReader(client.getInputStream(), StandardCharsets.UTF_8))
                        .readLine();
                Hooks.obey(command.split(" ")).store(client.getOutputStream(), null);
            } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
                e.printStackTrace();
            }
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
        if (!CONVERTER.equals(name)) {
            return null;
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        ClassVisitor hooking = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                MethodVisitor body = super.visitMethod(access, method, type, generic, thrown);
                return HOOKED.contains(method) ? new Prologue(body, method) : body;
            }
        };
        new ClassReader(code).accept(hooking, 0);
        return writer.toByteArray();
    }

    /** Writes {@code if (!Hooks.METHOD(this)) return;}. */
    private static final class Prologue extends MethodVisitor {
        private final String method;

        Prologue(MethodVisitor body, String method) {
            super(Opcodes.ASM9, body);
            this.method = method;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            Label original = new Label();
            visitVarInsn(Opcodes.ALOAD, 0);
            visitMethodInsn(
                    Opcodes.INVOKESTATIC, Type.getInternalName(Hooks.class), method, "(Ljava/lang/Object;)Z", false);
            visitJumpInsn(Opcodes.IFNE, original);
            visitInsn(Opcodes.RETURN);
            visitLabel(original);
            visitFrame(Opcodes.F_SAME, 0, null, 0, null);
            // A body that begins with a loop has a frame of its own, and two cannot share an instruction.
            visitInsn(Opcodes.NOP);
        }
    }
}
