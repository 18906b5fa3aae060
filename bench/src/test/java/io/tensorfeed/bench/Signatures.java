package io.tensorfeed.bench;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists what a program can rely on in a class. A change that breaks such a program removes or changes a line. */
final class Signatures {
    /** Every object has the first three, and every enum the others. */
    private static final Set<String> IMPLIED = Set.of("equals", "hashCode", "toString", "values", "valueOf");

    private Signatures() {}

    static List<String> of(Class<?> type, Predicate<AnnotatedElement> internal) throws IllegalAccessException {
        if (!isVisible(type.getModifiers()) || internal.test(type)) {
            return List.of();
        }
        String name = type.getName();
        List<String> lines = new ArrayList<>();
        lines.add(Modifier.toString(type.getModifiers()) + " " + name
                + Arrays.toString(type.getTypeParameters()).replace("[]", ""));
        Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> parent != Object.class)
                .forEach(parent -> lines.add(name + " is a " + parent.getTypeName()));
        if (Modifier.isAbstract(type.getModifiers()) && !type.isSealed()) {
            lines.add(name + " is implemented by defining "
                    + Stream.of(type.getMethods())
                            .filter(method -> Modifier.isAbstract(method.getModifiers()))
                            .map(Method::getName)
                            .sorted()
                            .toList());
        }
        for (Field field : type.getDeclaredFields()) {
            if (isOffered(field) && !internal.test(field)) {
                // The compiler copies a constant into the program that uses it.
                boolean constant = Modifier.isStatic(field.getModifiers())
                        && (field.getType().isPrimitive() || field.getType() == String.class);
                lines.add(field.toGenericString() + (constant ? " = " + field.get(null) : ""));
            }
        }
        Stream.<Executable>concat(Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(member -> isOffered(member) && !internal.test(member) && !isImplied(member))
                .forEach(member -> lines.add(member.toGenericString() + (member.isVarArgs() ? " varargs" : "")));
        for (Class<?> nested : type.getDeclaredClasses()) {
            lines.addAll(of(nested, internal));
        }
        return lines.stream()
                .map(line -> line.replaceAll("\\bjava\\.(lang|util)\\.", ""))
                .sorted()
                .toList();
    }

    private static boolean isImplied(Executable member) {
        String name = member.getName();
        return IMPLIED.contains(name)
                && (!name.startsWith("value") || member.getDeclaringClass().isEnum());
    }

    private static boolean isOffered(Member member) {
        return isVisible(member.getModifiers()) && !member.isSynthetic();
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}
