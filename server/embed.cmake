# Writes OUTPUT, the C table that assets.h declares, from FILES: paths under ROOT, joined by commas.
string(REPLACE "," ";" files "${FILES}")
set(arrays "")
set(rows "")
set(index 0)
foreach(path ${files})
    file(READ "${ROOT}/${path}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${path}\", (const char *)file${index}, sizeof file${index} - 1},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}"
     "#include \"server/assets.h\"\n\n${arrays}\nconst Asset assets[] = {\n${rows}    {0},\n};\n")
