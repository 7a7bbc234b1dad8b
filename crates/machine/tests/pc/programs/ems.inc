; ems AX[, STATUS]: calls the driver, and checks its answer.
%macro ems 1-2 0
        bios    67h, %1
        expect  ah, %2
%endmacro

; map SLOT, PAGE: for the handle in DX.
%macro map 2
        mov     bx, %2
        ems     4400h + %1
%endmacro
